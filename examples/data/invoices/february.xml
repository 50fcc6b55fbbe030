<invoices>
  <invoice id="3"><currency>EUR</currency><total>120.50</total></invoice>
</invoices>
