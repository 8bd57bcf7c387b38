import sys

import prices

if prices.VAT != 20:
    print("FAILED test_vat")
    sys.exit(1)
print("1 passed")
