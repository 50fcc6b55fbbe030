weir_python_test(actions test_actions.py)
