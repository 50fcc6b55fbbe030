# Debian's own Python is the one that has its openpyxl.
find_program(WEIR_DEBIAN_PYTHON python3 HINTS /usr/bin)
weir_python_test(xlsx_source test_source.py PYTHON ${WEIR_DEBIAN_PYTHON})
weir_python_test(xlsx_destination test_destination.py PYTHON ${WEIR_DEBIAN_PYTHON})
find_package(pugixml REQUIRED)
weir_fuzzer(xlsx LINK weir_xlsx_parts pugixml::pugixml)
