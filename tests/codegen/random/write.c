/* Writes the formulas of the first seeds, to be compiled ahead. Usage: random_write FILE COUNT */
#include "tree.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    static struct tree tree;
    struct text text = {0};
    FILE *file = argc == 3 ? fopen(argv[1], "w") : NULL;
    if (!file)
        return 2;
    for (uint64_t seed = 0; seed < strtoull(argv[2], NULL, 10); seed++) {
        generate(&tree, seed, true);
        print_tree(&text, &tree);
    }
    fwrite(text.chars, 1, text.size, file);
    free(text.chars);
    return fclose(file) != 0;
}
