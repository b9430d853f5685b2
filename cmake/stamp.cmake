# Writes the stamp that a user's compiled loops must share with the library: a hash of all that the
# two have to agree on. Usage: cmake -DOUT=FILE "-DFILES=A;B" -P stamp.cmake
foreach(file ${FILES})
  file(SHA256 ${file} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 hash "${hashes}")
string(SUBSTRING ${hash} 0 16 hash)
file(WRITE ${OUT} "/* Generated from Plait's sources. */\n#define PL_STAMP 0x${hash}u\n")
