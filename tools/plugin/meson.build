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
install_data('../embed', rename: 'assay-embed', install_dir: get_option('bindir'),
             install_mode: 'rwxr-xr-x')

package_facts = {
  'version': meson.project_version(),
  'avx2_flags': ' '.join(avx2_flags),
  'avx512_flags': ' '.join(avx512_flags),
}
configure_file(input: 'assay.pc.in', output: 'assay.pc',
               install_dir: get_option('datadir') / 'pkgconfig', configuration: package_facts + {
  'prefix': '${pcfiledir}/../..',
  'api_includedir': '${prefix}' / header_root,
  'tree_includedir': '${prefix}' / header_root,
  'embed': '${prefix}' / get_option('bindir') / 'assay-embed',
})

# pkg-config prefers this one, when it is in PKG_CONFIG_PATH.
uninstalled_package = package_facts + {
  'prefix': meson.project_source_root().replace(' ', '\\ '),
  'api_includedir': '${prefix}/framework/include',
  'tree_includedir': '${prefix}',
  'embed': '${prefix}/tools/embed',
}
