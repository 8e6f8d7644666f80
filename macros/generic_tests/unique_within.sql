{#- A key of two columns: no value of the tested column repeats within one value of `within`. -#}

{% test unique_within(model, column_name, within) %}
    select
        {{ within }},
        {{ column_name }},
        count(*) as row_count,
    from {{ model }}
    group by {{ within }}, {{ column_name }}
    having count(*) > 1
{% endtest %}
