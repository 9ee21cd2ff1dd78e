operator: MinMaxLocation
variant: plain
backend: CPU
source: min_max_location.c
entry: min_max_location
args: [src, src.stride, src.width, src.height, Capacity, min, min_locations, min_count, max,
       max_locations, max_count]
requires: DataType == F32
