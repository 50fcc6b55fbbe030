weir_bundled_plugin(rows SOURCES conditions.cpp dedupe.cpp derive.cpp expression_step.cpp limit.cpp lookup.cpp
                    LINK weir_expressions)
