# Generates the SQL lexer and parser from grammar/, as the target bennu_grammar.
# ANTLR's C++ runtime comes with no CMake configuration, so its parts are found one by one.
find_program(ANTLR_TOOL antlr4 REQUIRED)
find_path(ANTLR_INCLUDE_DIR antlr4-runtime.h PATH_SUFFIXES antlr4-runtime REQUIRED)
find_library(ANTLR_RUNTIME antlr4-runtime REQUIRED)

# The tool is a script that runs `java`, which an environment keeps beside it.
cmake_path(GET ANTLR_TOOL PARENT_PATH antlr_bin)
set(generated ${PROJECT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${generated}/SqlLexer.cpp ${generated}/SqlLexer.h
         ${generated}/SqlParser.cpp ${generated}/SqlParser.h
  COMMAND ${CMAKE_COMMAND} -E env --modify PATH=path_list_prepend:${antlr_bin}
          ${ANTLR_TOOL} -Dlanguage=Cpp -Werror -no-listener -package bennu::grammar
          -o ${generated} -lib ${generated} SqlLexer.g4 SqlParser.g4
  DEPENDS grammar/SqlLexer.g4 grammar/SqlParser.g4
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/grammar
  COMMENT "Generating the SQL parser")

add_library(bennu_grammar STATIC ${generated}/SqlLexer.cpp ${generated}/SqlParser.cpp)
target_include_directories(bennu_grammar SYSTEM PUBLIC ${generated} ${ANTLR_INCLUDE_DIR})
target_link_libraries(bennu_grammar PUBLIC ${ANTLR_RUNTIME})
# The parser spends its time in the runtime, and this code is slow to optimise.
target_compile_options(bennu_grammar PRIVATE -O1)
