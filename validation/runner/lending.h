// Passes a case's data and answers from one worker to another, so that they are computed once.
#ifndef ASSAY_VALIDATION_LENDING_H
#define ASSAY_VALIDATION_LENDING_H

#include "runner/cases/case.h"
#include "validation/requests.h"

// Both workers must hold the case. A fault of the lender's is passed over, since the borrower will
// meet it for itself, and report it.
Status lend_answers(Link *lender, Link *borrower, const Case *test, Export export);

// The sets that timing needs, held while their worker is restarted.
typedef struct {
    Wire *sets;
    int count;
} KeptAnswers;

KeptAnswers keep_answers(Link *link, const Case *test);
Status return_answers(Link *link, const Case *test, const KeptAnswers *kept);
void kept_answers_free(KeptAnswers *kept);

#endif
