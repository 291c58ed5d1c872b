"""Looks into a benchmark that `derive` wrote."""

import copy

from erp_harness.problems.loading import find_benchmark

_TEXT_COLUMNS = """
    SELECT table_name, string_agg(format('%I::text', column_name), ', ') AS columns
    FROM information_schema.columns JOIN pg_tables ON tablename = table_name
    WHERE table_schema = 'public' AND schemaname = 'public'
      AND data_type IN ('text', 'character varying', 'jsonb') AND table_name !~ '^ir_(model|ui|act)'
    GROUP BY 1
"""


def problems_in(folder):
    return find_benchmark(str(folder))().problems


async def all_text(instance):
    """Every text in the database, which is more than any role can read."""
    tables = await instance.reader.sql(_TEXT_COLUMNS)
    each = (
        f"SELECT concat_ws(' ', {row['columns']}) AS line FROM \"{row['table_name']}\""
        for row in tables
    )
    query = f"SELECT string_agg(line, ' ') AS text FROM ({' UNION ALL '.join(each)}) lines"
    return (await instance.reader.sql(query))[0]["text"]


def with_lines(solution, *finds, **values):
    """A bill's solution with other values on its first line, after these further steps."""
    steps = copy.deepcopy(list(solution))
    [bill] = [step for step in steps if step.get("create") == "account.move"]
    bill["values"]["invoice_line_ids"][0].update(values)
    return [*finds, *steps]


def with_header(solution, *finds, **values):
    steps = copy.deepcopy(list(solution))
    [made] = [step for step in steps if "create" in step]
    made["values"].update(values)
    return [*finds, *steps]
