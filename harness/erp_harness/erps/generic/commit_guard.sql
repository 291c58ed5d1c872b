-- The duplicate is checked only at COMMIT, which therefore fails and rolls everything back.
CREATE TEMPORARY TABLE this_transaction_must_be_rolled_back (
    n integer UNIQUE DEFERRABLE INITIALLY DEFERRED
);
INSERT INTO this_transaction_must_be_rolled_back VALUES (1), (1);
