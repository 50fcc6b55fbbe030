weir_python_test(docs test_docs.py)
weir_python_test(docs_page test_page.py)
