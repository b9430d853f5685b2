/* The text of one formula that does the work of several calls, for a user to paste. */
#ifndef PLAIT_IR_PASTE_H
#define PLAIT_IR_PASTE_H

#include "ir/ir.h"

struct pl_pasted {
    const struct pl_formula *formula;
    const struct pl_signature *signature;
    const struct pl_facts *facts;
    const uint8_t *vectors; /* the common number of each vector slot, from 0 in order of use */
};

/* Gives the text for free(); or NULL if it is no valid formula, or memory ran out. Values are not
 * rounded between the calls, and no call is skipped. */
char *pl_paste(const struct pl_pasted *calls, int count);

#endif
