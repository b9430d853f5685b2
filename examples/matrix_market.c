/* Reads Matrix Market files as they are published, which is more loosely than they are specified.
 */
#include "sparse.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t\r\n\f\v"

enum { COORDINATE, ARRAY };
enum { REAL, DOUBLE, INTEGER, UNSIGNED, COMPLEX, PATTERN };
enum { GENERAL, SYMMETRIC, SKEW, HERMITIAN };

struct reader {
    FILE *file;
    char *line, *rest; /* the current line, and what is unread of it */
    size_t room;
    long long number; /* of that line */
    int format, field, symmetry;
    bool lists_diagonal; /* though it is a skew-symmetric array */
    char cause[160];
};

/* Keeps the first cause, and gives false. */
__attribute__((format(printf, 2, 3))) static bool refuse(struct reader *r, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (!*r->cause)
        vsnprintf(r->cause, sizeof r->cause, format, args);
    va_end(args);
    return false;
}

/* Moves to the next line that is not blank, nor a comment unless the banner is wanted. */
static bool next_line(struct reader *r, bool banner)
{
    for (ssize_t length; (length = getline(&r->line, &r->room, r->file)) >= 0;) {
        bool has_mark = r->number++ == 0 && strncmp(r->line, "\xEF\xBB\xBF", 3) == 0;
        if (strlen(r->line) != (size_t)length)
            return refuse(r, "this is not text; unpack a compressed file first");
        r->rest = r->line + (has_mark ? 3 : 0);
        r->rest += strspn(r->rest, BLANKS);
        if (*r->rest && (banner || *r->rest != '%'))
            return true;
    }
    return feof(r->file) ? false : refuse(r, "%s", strerror(errno));
}

/* The next word of the line; "" at its end, or at a comment. */
static char *next_word(struct reader *r)
{
    char *word = r->rest + strspn(r->rest, BLANKS);
    if (*word == '%')
        *word = '\0';
    r->rest = word + strcspn(word, BLANKS);
    if (*r->rest)
        *r->rest++ = '\0';
    return word;
}

static bool expected(struct reader *r, const char *what, const char *word)
{
    return *word ? refuse(r, "expected %s, found '%.40s'", what, word)
                 : refuse(r, "expected %s, found the end of the line", what);
}

static bool end_of_line(struct reader *r)
{
    const char *word = next_word(r);
    return !*word || expected(r, "the end of the line", word);
}

/* Finds the next word in `choices`, which are parted by ", ". */
static bool choose(struct reader *r, const char *choices, int *choice)
{
    const char *word = next_word(r), *at = choices;
    for (*choice = 0; *at; ++*choice) {
        size_t length = strcspn(at, ",");
        if (strlen(word) == length && strncasecmp(word, at, length) == 0)
            return true;
        at += length + strspn(at + length, ", ");
    }
    return expected(r, choices, word);
}

static bool read_count(struct reader *r, const char *what, long long least, long long most,
                       long long *count)
{
    char *word = next_word(r), *end = NULL;
    *count = strtoll(word, &end, 10);
    if (!*word || *end)
        return expected(r, what, word);
    return (*count >= least && *count <= most) ||
           refuse(r, "%s is %.40s, not from %lld to %lld", what, word, least, most);
}

/* Fortran writes an exponent as 1.5D+03 or 1.5Q+03, and one of three digits as 1.5-300. */
static bool read_real(struct reader *r, double *value)
{
    char *word = next_word(r), *end = NULL;
    size_t sign = *word == '+' || *word == '-', digits = sign + strspn(word + sign, "0123456789.");
    const char *exponent = word + digits;
    bool has_letter = *exponent && strchr("edq", tolower((unsigned char)*exponent));
    if (*exponent && !has_letter && *exponent != '+' && *exponent != '-')
        return expected(r, isfinite(strtod(word, NULL)) ? "a number" : "a finite number", word);

    size_t size = strlen(word) + 3;
    char *plain = allocate((int64_t)size, 1);
    snprintf(plain, size, "%.*se%s", (int)digits, word, *exponent ? exponent + has_letter : "0");
    *value = strtod(plain, &end);
    bool whole = !*end;
    free(plain);
    if (!whole)
        return expected(r, "a number", word);
    if (r->field == INTEGER && *value != floor(*value))
        return expected(r, "an integer", word);
    if (r->field == UNSIGNED && (*value != floor(*value) || *value < 0))
        return expected(r, "an unsigned integer", word);
    return isfinite(*value) || refuse(r, "%.40s is too large for a double", word);
}

static bool read_banner(struct reader *r)
{
    int object = 0;
    if (!next_line(r, true))
        return refuse(r, "the file is empty");
    r->rest += strspn(r->rest, "%"); /* some collections write only one */
    if (strcasecmp(next_word(r), "MatrixMarket") != 0)
        return refuse(r, "the file does not start with %%%%MatrixMarket");
    if (!choose(r, "matrix", &object) || !choose(r, "coordinate, array", &r->format) ||
        !choose(r, "real, double, integer, unsigned-integer, complex, pattern", &r->field) ||
        !choose(r, "general, symmetric, skew-symmetric, hermitian", &r->symmetry))
        return false;
    if (r->field == PATTERN && r->format == ARRAY)
        return refuse(r, "a pattern cannot be an array");
    if (r->field == UNSIGNED && r->symmetry == SKEW) /* the negatives would depend on the width */
        return refuse(r, "unsigned integers cannot be skew-symmetric; write the matrix as general");
    return end_of_line(r);
}

static bool skips_diagonal(const struct reader *r)
{
    return r->symmetry == SKEW && !r->lists_diagonal;
}

/* Gives the number of entries that the file lists. */
static bool read_sizes(struct reader *r, struct matrix *a, long long *count)
{
    long long rows = 0, columns = 0;
    if (!next_line(r, false))
        return refuse(r, "the file ends before the sizes");
    if (!read_count(r, "the number of rows", 0, INT32_MAX, &rows) ||
        !read_count(r, "the number of columns", 0, INT32_MAX, &columns))
        return false;
    if (r->symmetry != GENERAL && rows != columns)
        return refuse(r, "a matrix with a symmetry is square, not %lld by %lld", rows, columns);
    a->rows = (int32_t)rows;
    a->columns = (int32_t)columns;
    a->is_complex = r->field == COMPLEX;
    *count =
        r->symmetry == GENERAL ? rows * columns : rows * (rows + (skips_diagonal(r) ? -1 : 1)) / 2;
    if (r->format == COORDINATE && !read_count(r, "the number of entries", 0, 1LL << 62, count))
        return false;
    return end_of_line(r);
}

/* Reads the value at (i, j), counted from 1, and adds it with its mirror image. */
static bool read_value(struct reader *r, struct matrix *a, long long i, long long j)
{
    double re = 1, im = 0;
    if ((r->field != PATTERN && !read_real(r, &re)) || (r->field == COMPLEX && !read_real(r, &im)))
        return false;
    double complex value = re + I * im;
    double complex mirror = r->symmetry == SKEW        ? -value
                            : r->symmetry == HERMITIAN ? conj(value)
                                                       : value;
    /* SciPy calls a matrix Hermitian whatever its diagonal, so that is taken as it stands. */
    if (i == j && r->symmetry == SKEW && value != 0)
        return refuse(r, "the diagonal must be zero");
    if (value != 0)
        matrix_add(a, (int32_t)(i - 1), (int32_t)(j - 1), value);
    if (value != 0 && i != j && r->symmetry != GENERAL)
        matrix_add(a, (int32_t)(j - 1), (int32_t)(i - 1), mirror);
    return end_of_line(r);
}

static bool read_entries(struct reader *r, struct matrix *a, long long count)
{
    long long i = a->rows, j = 0;
    for (long long done = 0; done < count; done++) {
        if (!next_line(r, false))
            return refuse(r, "the file ends after %lld of %lld entries", done, count);
        if (r->format == COORDINATE) {
            if (!read_count(r, "the row", 1, a->rows, &i) ||
                !read_count(r, "the column", 1, a->columns, &j))
                return false;
        } else if (++i > a->rows) { /* an array lists columns, or their lower triangle */
            j++;
            i = r->symmetry == GENERAL ? 1 : j + skips_diagonal(r);
        }
        if (!read_value(r, a, i, j))
            return false;
    }
    return !next_line(r, false) || refuse(r, "more entries than the %lld announced", count);
}

/* From where the file stands. `a` is set only on success. */
static bool read_matrix(struct reader *r, struct matrix *a)
{
    struct matrix read = {0};
    long long count = 0;
    bool good = read_banner(r) && read_sizes(r, &read, &count) && read_entries(r, &read, count) &&
                !*r->cause;
    if (good)
        *a = read;
    else
        free(read.entries);
    free(r->line);
    return good;
}

bool read_matrix_market(const char *path, struct matrix *a, char *message, size_t size)
{
    struct reader r = {.file = fopen(path, "r")};
    if (!r.file) {
        snprintf(message, size, "%s: %s", path, strerror(errno));
        return false;
    }
    bool good = read_matrix(&r, a);
    /* Older releases of SciPy list the zeros on the diagonal of such a matrix. */
    if (!good && r.format == ARRAY && r.field == COMPLEX && r.symmetry == SKEW)
        good = fseek(r.file, 0, SEEK_SET) == 0 &&
               read_matrix(&(struct reader){.file = r.file, .lists_diagonal = true}, a);
    if (!good)
        snprintf(message, size, "%s:%lld: %s", path, r.number > 0 ? r.number : 1, r.cause);
    fclose(r.file);
    return good;
}
