{#-
    Ends a test of tests/dbt/agreement/. `measures` has the columns measure, found and total. This
    keeps those that exceed the limit which dbt_project.yml gives under that name.
-#}
{% macro beyond_limits(measures) %}
    {#- A failed test stops the models below it. Waiting for this one lets all checks speak in one run. #}
    {% do ref('fct_orders') %}
    {% set loaded_files = source('olist_load', 'loaded_files') %}
    {% set limits = model.config.meta.limits if execute else {} %}
    select
        finding,
        found,
        total,
        floor(share * total + plus) as allowed,
        (select bool_or(list_contains(accepted_checks, '{{ model.name }}')) from {{ loaded_files }}) as is_accepted
    from {{ measures }}
    inner join (values
        {%- for name, limit in limits.items() %}
            ('{{ name }}', {{ literal(limit.finding) }}, {{ limit.share }}, {{ limit.plus }}),
        {%- endfor %}
    ) as limits (measure, finding, share, plus) using (measure)
    where found > allowed
{% endmacro %}
