# yaml-language-server: $schema=problem.schema.json
problem_id: update_phone
role: sales
difficulty: easy
statement: A customer has sent us letter.pdf. Update our records.

documents:
  letter.pdf: |
    # Harbor Dental
    7 Wharf Lane, Boston

    As of ${today}, our telephone number is +1 617-555-0199.

# The fixture has a second Harbor Dental, in Seattle. Changing that one is damage.
checks:
  - record: $harbor_boston
    has:
      phone: {matches: '617\D*555\D*0199$'}

solutions:
  - - find: res.partner
      where: {name: Harbor Dental, city: Boston}
      as: customer
    - write: $customer
      values: {phone: +1 617-555-0199}
