{#-
    Ends a test of tests/dbt/agreement/, and makes it a check that can be accepted.

    Each row of `measures` has a measure's name, an example such as an id, and what it adds to
    `found` and to `total`. This keeps the measures whose sums exceed the limit of that name in
    dbt_project.yml.
-#}
{% macro beyond_limits(measures) %}
    {#- The test's result is 1 if --accept named it, which dbt shows as a warning. Otherwise it is 2, an error. #}
    {{ config(fail_calc='coalesce(max(if(is_accepted, 1, 2)), 0)', error_if='> 1') }}

    {#-
        When a test fails, dbt skips the models that come after those that it reads. Most checks read
        fct_orders, so one that failed before it was built would hide them, and a user would learn
        of one fault in each run. So every check waits for that model.
    #}
    -- depends_on: {{ ref('fct_orders') }}

    {% set loaded_files = source('olist_load', 'loaded_files') %}
    {% set limits = model.config.meta.get('limits', {}) if execute else {} %}
    select
        finding,
        round(found)::bigint as found,
        round(total)::bigint as total,
        floor(share * total + plus) as allowed,
        examples,
        (select bool_or(list_contains(accepted_checks, '{{ model.name }}')) from {{ loaded_files }}) as is_accepted
    from (
        select
            measure,
            coalesce(sum(found), 0) as found,
            sum(total) as total,
            max_by(example, found, 3) filter (found > 0) as examples
        from {{ measures }}
        where measure is not null
        group by measure
    )
    left join (values
        {%- for name, limit in limits.items() %}
            ({{ literal(name) }}, {{ literal(limit.finding or name) }}, {{ limit.get('share', 'null') }}, {{ limit.get('plus', 'null') }}),
        {%- endfor %}
        (null, null, null, null)  -- so that the list is never empty
    ) as limits (measure, finding, share, plus) using (measure)
    -- A measure without a limit would always pass, so it is an error.
    where coalesce(found > allowed, error(
        'dbt_project.yml must give {{ model.name }} a limit named ' || measure || ', with a share and a plus'
    ))
{% endmacro %}
