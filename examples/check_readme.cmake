# Fails unless the README shows hello.cpp exactly as it is built.
file(READ ${CMAKE_CURRENT_LIST_DIR}/../README.md readme)
file(READ ${CMAKE_CURRENT_LIST_DIR}/hello.cpp hello)
string(FIND "${readme}" "${hello}" position)
if(position EQUAL -1)
    message(FATAL_ERROR "README.md does not show examples/hello.cpp as it is now")
endif()
