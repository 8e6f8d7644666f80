{#-
    Makes a seed's table anew on every build. dbt would keep the old column types, and so round a
    new 0.5 in a column that held whole numbers.
-#}
{% macro duckdb__reset_csv_table(model, full_refresh, old_relation, agate_table) %}
    {% set sql = dbt.default__reset_csv_table(model, true, old_relation, agate_table) %}
    {% if not full_refresh %}
        {% do create_indexes(old_relation) %}
    {% endif %}
    {% do return(sql) %}
{% endmacro %}
