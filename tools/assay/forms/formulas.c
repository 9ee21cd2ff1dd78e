// A formula is a product of quantities, of which one factor may be a pair such as ceildiv(N, 4),
// and perhaps a term that is added. The simplest that fits every probe is taken.
#include "tools/assay/forms/formulas.h"

#include "core/base.h"

#include <stdlib.h>

enum { MOST_FACTORS = 8, GLANCE = 512 };

static const int OFFSETS[] = {1, -1, 2, -2};
static const int DIVISORS[] = {2,  3,  4,  5,  6,   7,   8,   9,    10,   12,  16,
                               24, 32, 48, 64, 128, 256, 512, 1024, 2048, 4096};

// A quantity, or a constant if that is NULL.
typedef struct {
    const Quantity *quantity;
    int64_t constant;
} Amount;

typedef enum { ALONE, QUOTIENT, ROUNDED_UP, SUM, DIFFERENCE, LEAST, GREATEST, JOINT_COUNT } Joint;

typedef struct {
    const Quantity *first;
    Joint joint;
    Amount second;
} Factor;

typedef struct {
    Quantities quantities;
    Subset subset;
    const int64_t *sizes;

    // The formula so far is the product of the factors, and `sign` times the term.
    Factor factors[MOST_FACTORS];
    int factor_count;
    Amount term;
    int sign;
} Search;

static int64_t value_of(Amount number, int probe) {
    return number.quantity ? number.quantity->values[probe] : number.constant;
}

static int64_t factor_value(const Factor *factor, int probe) {
    const int64_t a = factor->first->values[probe];
    const int64_t b = value_of(factor->second, probe);
    switch (factor->joint) {
    case QUOTIENT:
        return b > 0 ? a / b : 0;
    case ROUNDED_UP:
        return b > 0 ? (a + b - 1) / b : 0;
    case SUM:
        return a + b;
    case DIFFERENCE:
        return a - b;
    case LEAST:
        return a < b ? a : b;
    case GREATEST:
        return a > b ? a : b;
    default:
        return a;
    }
}

// What the formula so far leaves of a size.
static int64_t rest_of(const Search *search, int probe) {
    int64_t rest = search->sizes[probe] - search->sign * value_of(search->term, probe);
    for (int i = 0; i < search->factor_count; i++) {
        const int64_t factor = factor_value(&search->factors[i], probe);
        rest /= factor > 1 ? factor : 1;
    }
    return rest;
}

// The sum of the factor's values if it divides what is left of every size, and otherwise 0. One
// that does not vary says nothing, so it gets 0 too. The latest probes are the most varied.
static int64_t weigh(const Search *search, const Factor *factor) {
    const int *const end = search->subset.items + search->subset.count;
    const int64_t last = factor_value(factor, end[-1]);
    int64_t sum = 0;
    bool varies = false;
    for (int i = 1; i <= search->subset.count; i++) {
        const int64_t value = factor_value(factor, end[-i]);
        varies |= value != last;
        if (value < 1 || (!varies && i == GLANCE && factor->joint != ALONE) ||
            (value > 1 && rest_of(search, end[-i]) % value != 0))
            return 0;
        sum += value;
    }
    return varies ? sum : 0;
}

// Takes out quantities, the largest first. Returns whether a constant is left.
static bool complete_product(Search *search) {
    while (search->factor_count < MOST_FACTORS) {
        Factor best = {0};
        int64_t most = 0;
        for (int i = 0; i < search->quantities.count; i++) {
            const Factor factor = {&search->quantities.items[i]};
            const int64_t weight = weigh(search, &factor);
            best = weight > most ? factor : best;
            most = weight > most ? weight : most;
        }
        if (most == 0)
            break;
        search->factors[search->factor_count++] = best;
    }
    const int64_t rest = rest_of(search, search->subset.items[0]);
    for (int i = 1; i < search->subset.count; i++)
        if (rest_of(search, search->subset.items[i]) != rest)
            return false;
    return rest > 0;
}

static bool fits_with_pair(Search *search, Factor pair) {
    search->factor_count = 0;
    if (weigh(search, &pair) == 0)
        return false;
    search->factors[search->factor_count++] = pair;
    return complete_product(search);
}

static bool fits_with_any_pair(Search *search) {
    const Quantity *const all = search->quantities.items;
    const int count = search->quantities.count;
    for (Joint joint = QUOTIENT; joint < JOINT_COUNT; joint++) {
        for (const Quantity *first = all; first < all + count; first++) {
            for (int i = 0; i < ASSAY_COUNT(DIVISORS); i++)
                if (fits_with_pair(search, (Factor){first, joint, {.constant = DIVISORS[i]}}))
                    return true;
            for (const Quantity *second = all; second < all + count; second++)
                if (second != first && fits_with_pair(search, (Factor){first, joint, {second}}))
                    return true;
        }
    }
    return false;
}

static bool fits_with_term(Search *search, int sign, Amount term, bool with_pair) {
    search->sign = sign;
    search->term = term;
    search->factor_count = 0;
    return with_pair ? fits_with_any_pair(search) : complete_product(search);
}

static bool fits(Search *search, bool with_pair) {
    if (fits_with_term(search, 0, (Amount){0}, with_pair))
        return true;
    for (int i = 0; i < ASSAY_COUNT(OFFSETS); i++)
        if (fits_with_term(search, OFFSETS[i] < 0 ? -1 : 1, (Amount){NULL, abs(OFFSETS[i])},
                           with_pair))
            return true;
    for (int i = 0; i < 2 * search->quantities.count && !with_pair; i++)
        if (fits_with_term(search, i % 2 ? -1 : 1, (Amount){&search->quantities.items[i / 2]},
                           false))
            return true;
    return false;
}

// To be freed.
static char *operand_text(Amount number) {
    if (!number.quantity)
        return text_format("%d", (int)number.constant);
    const char *text = number.quantity->text;
    return text_format(strpbrk(text, " +-*/%?<>&|^") ? "(%s)" : "%s", text);
}

static void add_factor(char **text, const Factor *factor, bool stands_alone) {
    static const char *const SPELLINGS[JOINT_COUNT][3] = {
        [QUOTIENT] = {"", " / ", ""},  [ROUNDED_UP] = {"ceildiv(", ", ", ")"},
        [SUM] = {"", " + ", ""},       [DIFFERENCE] = {"", " - ", ""},
        [LEAST] = {"min(", ", ", ")"}, [GREATEST] = {"max(", ", ", ")"},
    };
    char *first = operand_text((Amount){factor->first});
    char *second = operand_text(factor->second);
    const char *const *spelling = SPELLINGS[factor->joint];
    if (factor->joint == ALONE)
        text_append(text, " * ", "%s", first);
    else
        text_append(text, " * ", stands_alone || *spelling[0] ? "%s%s%s%s%s" : "(%s%s%s%s%s)",
                    spelling[0], first, spelling[1], second, spelling[2]);
    free(first);
    free(second);
}

static int compare_factors(const void *a, const void *b) {
    const Quantity *first = ((const Factor *)a)->first;
    const Quantity *second = ((const Factor *)b)->first;
    return (first > second) - (first < second);
}

static char *formula_text(Search *search) {
    const int64_t constant = rest_of(search, search->subset.items[0]);
    const bool stands_alone = constant == 1 && search->factor_count == 1;
    if (stands_alone && search->sign == 0 && search->factors->joint == ALONE)
        return text_copy(search->factors->first->text);
    char *text =
        constant > 1 || search->factor_count == 0 ? text_format("%d", (int)constant) : NULL;
    qsort(search->factors, (size_t)search->factor_count, sizeof(Factor), compare_factors);
    for (int i = 0; i < search->factor_count; i++)
        add_factor(&text, &search->factors[i], stands_alone);
    char *term = operand_text(search->term);
    if (search->sign != 0)
        text_append(&text, search->sign > 0 ? " + " : " - ", "%s", term);
    free(term);
    return text;
}

char *formula_find(Quantities quantities, Subset subset, const int64_t *sizes) {
    Search search = {quantities, subset, sizes};
    return fits(&search, false) || fits(&search, true) ? formula_text(&search) : NULL;
}
