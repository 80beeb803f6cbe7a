import json
import sys

from tools.accuracy import checks
from tools.accuracy.enrolment import enrolment, enrolment_at_worst, enrolment_held_out

CHECKS = {
    check.__name__: check
    for check in (
        *(checks.scenes, checks.ages, checks.field, checks.gain, checks.noise_hour),
        *(checks.placement, checks.babblecor, checks.languages, checks.stream),
        *(checks.recorder_alone, enrolment, enrolment_held_out, enrolment_at_worst),
    )
}

if unknown := set(sys.argv[1:]) - set(CHECKS):
    sys.exit(f"no check is called {unknown.pop()}; choose from {', '.join(CHECKS)}")
for name in sys.argv[1:] or CHECKS:
    print(name, json.dumps(CHECKS[name]()), flush=True)
