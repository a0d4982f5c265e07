"""How each kind of document on a case is headed. That is also how `verify` tells them apart."""

REPORT = "Report on the weight of evidence"
OPINION_ALONE = "Opinion on the weight of evidence"
ADDENDUM = "Addendum on the weight of evidence"
