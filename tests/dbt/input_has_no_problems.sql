-- Every rule that sources.yml declares holds, whether or not a mart reads the column.

select problem, from {{ ref('input_problems') }}
