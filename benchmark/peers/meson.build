# Plug-ins that put other libraries beside the bundled kernels. This is a project of its own, so that
# Assay's build needs none of them. tools/peers gets the libraries and builds it.
project('assay-peers', 'c', meson_version: '>= 0.61',
        default_options: ['c_std=c11', 'warning_level=3', 'optimization=2', 'debug=true'])

add_project_arguments('-D_GNU_SOURCE', '-Wno-missing-field-initializers', language: 'c')

# Each peer is NAME.c, with the pkg-config names of its libraries.
peers = {
  'libc': [],
  'openblas': ['openblas'],
}

foreach name, packages : peers
  libraries = []
  folders = []
  foreach package : packages
    library = dependency(package, include_type: 'system')
    libraries += library
    folders += library.get_variable(pkgconfig: 'libdir')
  endforeach
  shared_module(name, name + '.c', name_prefix: '', dependencies: libraries,
                include_directories: include_directories('../..', '../../framework/include'),
                install: true, install_dir: get_option('prefix'), install_rpath: ':'.join(folders))
endforeach
