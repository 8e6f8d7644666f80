{#-
    Ends a test of tests/dbt/agreement/. Each row of `measures` has a measure's name, an example such
    as an id, and what it adds to `found` and to `total`. This keeps the measures whose sums exceed
    the limit of that name in dbt_project.yml.
-#}
{% macro beyond_limits(measures) %}
    {#- A failed test stops the models below it. Waiting for this one lets all checks speak in one run. #}
    {% do ref('fct_orders') %}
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
        (null, null, null, null)
    ) as limits (measure, finding, share, plus) using (measure)
    where coalesce(found > allowed, error(
        'dbt_project.yml must give {{ model.name }} a limit named ' || measure || ', with a share and a plus'
    ))
{% endmacro %}
