/* The examples' Matrix Market reader, on files that this test writes. */
#include "check.h"
#include "sparse.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BANNER "%%MatrixMarket matrix "
#define REAL BANNER "coordinate real general\n"

static const struct good {
    const char *text;
    int rows, columns;
    double complex dense[9]; /* row after row */
} good[] = {
    {REAL "2 3 3\n1 3 1.5\n2 1 -2\n2 2 +.25e1\n", 2, 3, {0, 0, 1.5, -2, 2.5, 0}},
    {REAL "1 2 4\n1 1 1\n1 2 0\n1 1 2\n1 1 4.", 1, 2, {7, 0}},
    {REAL "0 0 0\n", 0, 0, {0}},
    {REAL "2 3 6\n1 1 1.5D+03\n1 2 1.5d-1\n1 3 2Q2\n2 1 0.1-299\n2 2 -1.0+100\n2 3 1E-400\n",
     2,
     3,
     {1500, 0.15, 200, 1e-300, -1e100, 0}},
    {"\xEF\xBB\xBF%%matrixmarket MATRIX Coordinate rEAL GENERAL \r\n%\r\n\r\n  % two\r\n"
     "\t1 1\t2 \r\n\r\n 1 1 3 % first\r\n% between\r\n1 1 4\r\n\r\n%end",
     1,
     1,
     {7}},
    {"%MatrixMarket matrix coordinate double general\n1 1 1\n1 1 2\n", 1, 1, {2}},
    {BANNER "coordinate integer symmetric\n2 2 2\n1 1 5\n2 1 -3\n", 2, 2, {5, -3, -3, 0}},
    {BANNER "coordinate real symmetric\n2 2 1\n1 2 4\n", 2, 2, {0, 4, 4, 0}},
    {BANNER "coordinate pattern general\n2 2 2\n1 2\n2 2\n", 2, 2, {0, 1, 0, 1}},
    {BANNER "coordinate pattern symmetric\n2 2 2\n2 1\n2 2\n", 2, 2, {0, 1, 1, 1}},
    {BANNER "coordinate real Skew-Symmetric\n2 2 2\n2 1 3\n1 1 0\n", 2, 2, {0, -3, 3, 0}},
    {BANNER "coordinate complex general\n1 1 2\n1 1 1 2\n1 1 1D1 -5\n", 1, 1, {11 - 3 * I}},
    {BANNER "coordinate complex symmetric\n2 2 1\n2 1 1 2\n", 2, 2, {0, 1 + 2 * I, 1 + 2 * I, 0}},
    {BANNER "coordinate complex hermitian\n2 2 2\n2 1 1 2\n1 1 3 0\n",
     2,
     2,
     {3, 1 - 2 * I, 1 + 2 * I, 0}},
    {BANNER "array real general\n2 3\n1\n2\n3\n4\n0\n6\n", 2, 3, {1, 3, 0, 2, 4, 6}},
    {BANNER "array integer symmetric\n3 3\n1\n2\n3\n4\n5\n6\n", 3, 3, {1, 2, 3, 2, 4, 5, 3, 5, 6}},
    {BANNER "array real skew-symmetric\n3 3\n1\n2\n3\n", 3, 3, {0, -1, -2, 1, 0, -3, 2, 3, 0}},
    {BANNER "array complex hermitian\n2 2\n1 0\n2 3\n4 0\n", 2, 2, {1, 2 - 3 * I, 2 + 3 * I, 4}},

    /* As SciPy writes them. */
    {BANNER "array unsigned-integer general\n%\n1 2\n7\n18446744073709551615\n", 1, 2, {7, 0x1p64}},
    {BANNER "coordinate unsigned-integer symmetric\n%\n2 2 1\n2 1 3\n", 2, 2, {0, 3, 3, 0}},
    {BANNER "coordinate pattern skew-symmetric\n%\n2 2 1\n2 1\n", 2, 2, {0, -1, 1, 0}},
    {BANNER "array real hermitian\n%\n2 2\n1\n2\n3\n", 2, 2, {1, 2, 2, 3}},
    {BANNER "array complex hermitian\n%\n2 2\n1 1\n0 2\n3 0\n", 2, 2, {1 + I, -2 * I, 2 * I, 3}},
    {BANNER "array complex skew-symmetric\n%\n2 2\n1 2\n", 2, 2, {0, -1 - 2 * I, 1 + 2 * I, 0}},
    {BANNER "array complex skew-symmetric\n%\n2 2\n0 0\n0 2\n0 0\n", 2, 2, {0, -2 * I, 2 * I, 0}},
    {BANNER "array real symmetric\n%\n0 0\n", 0, 0, {0}},
};

static const struct bad {
    const char *text, *message;
} bad[] = {
    {"", "1: the file is empty"},
    {"2 2 1\n1 1 1\n", "1: the file does not start with %%MatrixMarket"},
    {"%%MatrixMarket vector array real general\n", "1: expected matrix, found 'vector'"},
    {BANNER "sparse real general\n", "1: expected coordinate, array, found 'sparse'"},
    {BANNER "array rea general\n", "1: expected real, double, integer, unsigned-integer, complex"},
    {BANNER "array real\n", "1: expected general, symmetric, skew-symmetric, hermitian, found the"},
    {BANNER "array real general 2\n", "1: expected the end of the line, found '2'"},
    {BANNER "array pattern general\n", "1: a pattern cannot be an array"},
    {BANNER "array unsigned-integer skew-symmetric\n", "1: unsigned integers cannot be skew"},
    {BANNER "array unsigned-integer general\n1 1\n-1\n", "3: expected an unsigned integer, found"},
    {BANNER "array unsigned-integer general\n1 1\n.5\n", "3: expected an unsigned integer, found"},
    {REAL "% only this\n", "2: the file ends before the sizes"},
    {REAL "2 2\n", "2: expected the number of entries, found the end of the line"},
    {REAL "-1 2 0\n", "2: the number of rows is -1, not from 0 to 2147483647"},
    {REAL "2 2147483648 0\n", "2: the number of columns is 2147483648, not from 0 to"},
    {REAL "2 2 99999999999999999999\n", "2: the number of entries is 99999999999999999999, not"},
    {BANNER "array real symmetric\n2 3\n", "2: a matrix with a symmetry is square, not 2 by 3"},
    {BANNER "array real general\n2000000000 2000000000\n1\n", "3: the file ends after 1 of 4000"},
    {REAL "2 2 2\n1 1 1\n", "3: the file ends after 1 of 2 entries"},
    {REAL "2 2 1\n1 1 1\n\n2 2 1\n", "5: more entries than the 1 announced"},
    {REAL "%\r\n\r\n2 2 1\r\n0 1 1\r\n", "5: the row is 0, not from 1 to 2"},
    {REAL "3 2 1\n3 3 1\n", "3: the column is 3, not from 1 to 2"},
    {REAL "2 2 1\n1.0 1 1\n", "3: expected the row, found '1.0'"},
    {REAL "2 2 1\n1 1\n", "3: expected a number, found the end of the line"},
    {REAL "2 2 1\n1 1 1,5\n", "3: expected a number, found '1,5'"},
    {REAL "2 2 1\n1 1 1.2.3\n", "3: expected a number, found '1.2.3'"},
    {REAL "2 2 1\n1 1 1e\n", "3: expected a number, found '1e'"},
    {REAL "2 2 1\n1 1 nan\n", "3: expected a finite number, found 'nan'"},
    {REAL "2 2 1\n1 1 -Infinity\n", "3: expected a finite number, found '-Infinity'"},
    {REAL "2 2 1\n1 1 1D999\n", "3: 1D999 is too large for a double"},
    {REAL "2 2 1\n1 1 1 2\n", "3: expected the end of the line, found '2'"},
    {BANNER "array integer general\n1 1\n1.5\n", "3: expected an integer, found '1.5'"},
    {BANNER "array complex general\n1 1\n1\n", "3: expected a number, found the end of the line"},
    {BANNER "array complex skew-symmetric\n2 2\n1 0\n0 2\n0 0\n", "4: more entries than the 1"},
    {BANNER "coordinate real skew-symmetric\n2 2 1\n2 2 1\n", "3: the diagonal must be zero"},
};

static char path[] = "matrix-XXXXXX", message[256];

static bool read_text(const char *text, size_t length, struct matrix *a)
{
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(text, 1, length, file) != length || fclose(file) != 0)
        fail("cannot write %s", path);
    *message = '\0';
    return read_matrix_market(path, a, message, sizeof message);
}

static void check_good(const struct good *file)
{
    struct matrix a = {0};
    if (!CHECKF(read_text(file->text, strlen(file->text), &a), "%s\n%s", message, file->text))
        return;
    bool same = a.rows == file->rows && a.columns == file->columns &&
                a.is_complex == (strstr(file->text, "complex") != NULL);
    double complex dense[9] = {0};
    for (int i = 0; same && i < a.count; i++)
        dense[a.entries[i].row * a.columns + a.entries[i].column] += a.entries[i].value;
    for (int i = 0; i < 9; i++)
        same &= dense[i] == file->dense[i];
    CHECKF(same, "the wrong matrix from\n%s", file->text);
    free(a.entries);
}

static void check_bad(const char *text, size_t length, const char *cause)
{
    struct matrix a = {.rows = -7};
    char want[256];
    snprintf(want, sizeof want, "%s:%s", path, cause);
    CHECKF(!read_text(text, length, &a) && a.rows == -7 && strstr(message, want) == message,
           "expected \"%s\", got \"%s\"", want, message);
}

int main(void)
{
    int descriptor = mkstemp(path);
    if (descriptor < 0)
        fail("cannot make a file in this folder");
    close(descriptor);

    for (int i = 0; i < COUNT(good); i++)
        check_good(&good[i]);
    static char wide[100000];
    snprintf(wide, sizeof wide, "%s%%%40000d\n1 1 1\n1 1 %040000d\n", REAL, 1, 25);
    check_good(&(struct good){wide, 1, 1, {25}});

    for (int i = 0; i < COUNT(bad); i++)
        check_bad(bad[i].text, strlen(bad[i].text), bad[i].message);
    check_bad("\x1f\x8b\x08\0", 4, "1: this is not text");
    check_bad(REAL "1 1 0\n\0", sizeof(REAL "1 1 0\n"), "3: this is not text");

    struct matrix a;
    remove(path);
    CHECK(!read_matrix_market(path, &a, message, sizeof message) && strstr(message, "No such"));
    CHECK(!read_matrix_market(".", &a, message, sizeof message) && strstr(message, "directory"));
    return check_summary();
}
