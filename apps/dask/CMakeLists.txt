# It finds weir beside itself.
configure_file(weir_dask.py ${WEIR_BIN_DIR}/weir-dask COPYONLY)
install(PROGRAMS weir_dask.py TYPE BIN RENAME weir-dask)
