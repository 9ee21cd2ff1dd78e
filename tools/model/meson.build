protoc = find_program('protoc-c')
model_messages = []
foreach format : ['caffe', 'onnx']
  model_messages += custom_target(format + '-messages', input: format + '.proto',
    output: [format + '.pb-c.c', format + '.pb-c.h'],
    command: [protoc, '--proto_path=@CURRENT_SOURCE_DIR@', '--c_out=@OUTDIR@', '@INPUT@'])
endforeach

protobuf = dependency('libprotobuf-c')
model_readers = static_library('model_readers', include_directories: includes,
  dependencies: [runner_dependencies, protobuf], sources: model_messages + files(
  'builder.c', 'caffe.c', 'caffe_layers.c', 'element_layers.c', 'fuse.c', 'model.c', 'moves.c',
  'onnx.c', 'onnx_layers.c', 'onnx_moves.c', 'onnx_values.c', 'prototxt.c', 'prototxt_fields.c',
  'weights.c', 'window_layers.c',
))
