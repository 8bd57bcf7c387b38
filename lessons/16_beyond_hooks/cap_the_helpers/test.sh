echo 'FAILED test_vat'
exit 1
