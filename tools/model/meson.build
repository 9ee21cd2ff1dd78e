protoc = find_program('protoc-c')
model_messages = []
foreach format : ['caffe', 'onnx']
  model_messages += custom_target(format + '-messages', input: format + '.proto',
    output: [format + '.pb-c.c', format + '.pb-c.h'],
    command: [protoc, '--proto_path=@CURRENT_SOURCE_DIR@', '--c_out=@OUTDIR@', '@INPUT@'])
endforeach

protobuf = dependency('libprotobuf-c')
model_readers = static_library('model_readers', sources['tools/model'], model_messages,
  include_directories: includes, dependencies: [runner_dependencies, protobuf])
