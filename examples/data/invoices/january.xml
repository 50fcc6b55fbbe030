<invoices>
  <invoice id="1"><currency>EUR</currency><total>1200.00</total></invoice>
  <invoice id="2"><currency>USD</currency><total>99.90</total></invoice>
</invoices>
