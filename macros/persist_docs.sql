{#-
    Writes a model's descriptions into the database. dbt's own way first asks twice for a table's
    columns, which a contract has already proved.
-#}
{% macro duckdb__persist_docs(relation, model, for_relation, for_columns) %}
    {% if model.config.get('contract', {}).enforced and config.persist_relation_docs() and config.persist_column_docs() %}
        {% call statement('persist_docs') %}
            comment on {{ relation.type }} {{ relation }} is {{ literal(model.description) }};
            {% for name, column in model.columns.items() %}
                comment on column {{ relation }}.{{ quoted_name(name) }} is {{ literal(column.description) }};
            {% endfor %}
        {% endcall %}
    {% else %}
        {% do dbt.default__persist_docs(relation, model, for_relation, for_columns) %}
    {% endif %}
{% endmacro %}
