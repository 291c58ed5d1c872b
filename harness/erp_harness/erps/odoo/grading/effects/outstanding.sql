-- The accounts on which payments wait for the bank.
SELECT payment_account_id AS id FROM account_payment_method_line
WHERE payment_account_id IS NOT NULL
UNION
SELECT res_id FROM ir_model_data
WHERE module = 'account' AND model = 'account.account'
  AND name LIKE '%account\_journal\_payment\_%\_account\_id'
