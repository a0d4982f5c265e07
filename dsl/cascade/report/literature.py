"""The works that reports cite."""

SCHUM_AND_KELLY = (
    "Schum, D. A., and Kelly, C. W. (1973). A problem in cascaded inference: determining the inferential impact of "
    "confirming and conflicting reports from several unreliable sources. Organizational Behavior and Human "
    "Performance, volume 10."
)
KAPLAN_AND_NEWMAN = (
    "Kaplan, R. J., and Newman, J. R. (1963). A study in probabilistic information processing (PIP). Technical "
    "Memorandum TM-1150/000/00, 2 April 1963. Santa Monica, California: System Development Corporation. AD 402145."
)
ENFSI = (
    "European Network of Forensic Science Institutes (2015). ENFSI Guideline for Evaluative Reporting in Forensic "
    "Science. Published at enfsi.eu. The verbal scale is the illustration in its guidance note 4."
)
JAESCHKE = (
    "Jaeschke, R., Guyatt, G. H., and Sackett, D. L. (1994). Users’ guides to the medical literature. III. How to use "
    "an article about a diagnostic test. B. What are the results and will they help me in caring for my patients? "
    "JAMA 271(9), 703–707."
)
LINDQUIST = (
    "Lindquist, E. F. (1953). Design and Analysis of Experiments in Psychology and Education. Houghton Mifflin. "
    "As cited by Kaplan and Newman."
)
