# A project by itself, and a part of weir's tests.
if(NOT TARGET weir::sdk)
  cmake_minimum_required(VERSION 3.20)
  project(weir_examples LANGUAGES C CXX)
  find_package(weir REQUIRED)
  enable_testing()
endif()

weir_add_plugin(fixed_width fixed_width/fixed_width.cpp)
weir_add_plugin(inline_data inline_data/inline_data.cpp)
weir_add_plugin(keys keys/keys.cpp)
weir_add_plugin(longest longest/longest.cpp)
weir_add_plugin(outbox outbox/outbox.cpp)
weir_add_plugin(sequence sequence/sequence.c)
weir_add_plugin(stanzas stanzas/stanzas.cpp)
weir_add_plugin(tickets tickets/tickets.cpp)
weir_add_plugin(words words/words.cpp)

foreach(plugin fixed_width inline_data keys longest outbox sequence tickets words)
  weir_add_plugin_test(${plugin} ${plugin}/test.cpp)
endforeach()

# What this one borrows from the host, the test kit borrows from weir's library.
if(TARGET weir::core)
  weir_add_plugin_test(stanzas stanzas/test.cpp)
endif()
