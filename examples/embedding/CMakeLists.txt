find_package(SQLite3 REQUIRED)
add_executable(load_prices load_prices.cpp)
target_link_libraries(load_prices PRIVATE weir::core SQLite::SQLite3)
