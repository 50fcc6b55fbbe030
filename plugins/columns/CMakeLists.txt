weir_bundled_plugin(columns SOURCES cast.cpp explode.cpp projections.cpp LINK weir_values)
