operator: Copy
variant: sound
backend: CPU
source: state.S
entry: copy
args: [src.count, src, dst]
requires: DataType == U8
