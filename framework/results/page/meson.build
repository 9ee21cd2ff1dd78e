# The scripts are joined in this order.
report_html = custom_target('report.html', output: 'report.html', input: files(
  'page.html', 'page.css', 'dom.js', 'units.js', 'model.js', 'plot.js', 'summary.js',
  'failures.js', 'case.js', 'network.js', 'sweeps.js', 'roofline.js', 'table.js', 'main.js',
), command: [find_program('assemble'), '@OUTPUT@', '@INPUT@'])

report_page = custom_target('report_page', input: report_html, output: 'report_page.c',
  command: [find_program(meson.project_source_root() / 'tools/meson/embed'), '--table=REPORT_PAGE',
            '@OUTPUT@', '@INPUT@'])
