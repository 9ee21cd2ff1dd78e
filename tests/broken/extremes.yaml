operator: MinMaxLocation
variant: sound
backend: CPU
source: extremes.c
entry: extremes
args: [src, src.width, src.height, Capacity, min, min_locations, min_count, max, max_locations,
       max_count]
requires: DataType == U8
