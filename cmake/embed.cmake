# Writes the C behind src/codegen/embedded.h.
# Usage: cmake -DOUT=FILE -DPROCESSOR=NAME "-DEMBEDDED=A;B" "-DHASHED=C;D" -P embed.cmake, in src/
foreach(path ${EMBEDDED})
  file(READ ${path} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes ${bytes})
  string(REPLACE ../include/ "" path ${path})
  string(APPEND files "{\"${path}\", \"${bytes}\"},\n")
endforeach()
foreach(path ${EMBEDDED} ${HASHED})
  file(SHA256 ${path} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 hash "${hashes}")
file(WRITE ${OUT} "/* Generated from Plait's sources. */\n#include \"codegen/embedded.h\"\n\n"
     "const char pl_generator_hash[] = \"${PROCESSOR} ${hash}\";\n"
     "const struct pl_embedded_file pl_embedded_files[] = {\n${files}{0}};\n")
