# What a plug-in is built with. Headers keep their paths, so that the same #include lines work inside
# and outside the tree. Their root is a folder of their own: a cross-compiler must not be pointed at
# the host's /usr/include.
header_root = get_option('includedir') / 'assay'
install_subdir(meson.project_source_root() / 'framework/include/assay', install_dir: header_root)
shared_headers = run_command('sh', '-c', 'cd "$0" && ls reference/*.h kernels/*/vector*.h',
                             meson.project_source_root(), check: true).stdout().split()
foreach header : shared_headers
  install_data(meson.project_source_root() / header, install_dir: header_root / fs.parent(header))
endforeach
install_data('../meson/embed', rename: 'assay-embed', install_dir: get_option('bindir'),
             install_mode: 'rwxr-xr-x')

# Each architecture's instruction sets, as in x86_64_sets, and each set's flags, as in avx2_flags.
package_facts = {'version': meson.project_version()}
foreach backend : backends
  if backend['architecture'] != '' and backend['only'] == ''
    set = backend['name'].to_lower()
    sets = backend['architecture'] + '_sets'
    package_facts += {sets: (package_facts.get(sets, '') + ' ' + set).strip()}
    package_facts += backend['flags'] == '' ? {} : {set + '_flags': backend['flags']}
  endif
endforeach
variables = []
foreach name, value : package_facts
  variables += name + '=' + value
endforeach
# pkg-config garbles an accent in Cflags, and Meson then fails. So one package has only the variables.
package_flags = {'assay': '-I${api_includedir} -I${tree_includedir}', 'assay-paths': ''}
uninstalled_packages = {}
foreach name, cflags : package_flags
  facts = package_facts + {'name': name, 'cflags': cflags, 'variables': '\n'.join(variables)}
  configure_file(input: 'assay.pc.in', output: name + '.pc',
                 install_dir: get_option('datadir') / 'pkgconfig', configuration: facts + {
    'prefix': '${pcfiledir}/../..',
    'api_includedir': '${prefix}' / header_root,
    'tree_includedir': '${prefix}' / header_root,
    'embed': '${prefix}' / get_option('bindir') / 'assay-embed',
  })

  # pkg-config prefers this one, when it is in PKG_CONFIG_PATH.
  uninstalled_packages += {name + '-uninstalled.pc': facts + {
    'prefix': root.replace(' ', '\\ '),
    'api_includedir': '${prefix}/framework/include',
    'tree_includedir': '${prefix}',
    'embed': '${prefix}/tools/meson/embed',
  }}

  # For a project that has Assay as a subproject.
  meson.override_dependency(name, declare_dependency(
    include_directories: include_directories('../..', '../../framework/include'),
    dependencies: cc.find_library('m'),
    variables: package_facts + {
      'api_includedir': root / 'framework/include',
      'tree_includedir': root,
      'embed': root / 'tools/meson/embed',
    },
  ))
endforeach
