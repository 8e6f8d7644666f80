{#- What sources.yml says of the raw tables, by name. dbt knows this only when it executes. -#}
{% macro declared_tables() -%}
    {%- set tables = {} -%}
    {%- for node in (graph.sources.values() if execute else []) if node.source_name == 'olist_raw' -%}
        {%- set columns = {} -%}
        {%- for name, column in node.columns.items() -%}
            {%- set rule = {'kind': 'text'} -%}
            {%- do rule.update(column.meta) -%}
            {%- do rule.update(column.config.meta) -%}
            {%- do columns.update({name: rule}) -%}
        {%- endfor -%}
        {%- set key = node.meta.get('key', []) -%}
        {%- do tables.update({node.name: {
            'name': node.name,
            'relation': node.relation_name,
            'meta': node.meta,
            'file': node.meta.get('file'),
            'key': [key] if key is string else key,
            'columns': columns,
        }}) -%}
    {%- endfor -%}
    {%- do return(tables) -%}
{%- endmacro %}


{#- A slip in sources.yml would turn a rule off, so every entry of a meta must be understood. -#}
{% macro check_declaration(tables) -%}
    {%- set faults = [] -%}
    {%- for table in tables.values() -%}
        {%- for entry in table.meta if entry not in ['file', 'key', 'on_kaggle'] -%}
            {%- do faults.append(table.name ~ ' has the unknown entry "' ~ entry ~ '"') -%}
        {%- endfor -%}
        {%- for name in table.key if name not in table.columns -%}
            {%- do faults.append(table.name ~ ' has "' ~ name ~ '" in its key, and no such column') -%}
        {%- endfor -%}
        {%- for name, rule in table.columns.items() if table.file -%}
            {%- set column = table.name ~ '.' ~ name -%}
            {%- for entry in rule if entry not in ['kind', 'required', 'found_in'] -%}
                {%- do faults.append(column ~ ' has the unknown entry "' ~ entry ~ '"') -%}
            {%- endfor -%}
            {%- if rule.get('required', false) is not boolean -%}
                {%- do faults.append(column ~ ' has required: "' ~ rule.required ~ '", not true or false') -%}
            {%- endif -%}
            {%- if 'found_in' in rule and name not in tables.get(rule.found_in | string, {}).get('columns', {}) -%}
                {%- do faults.append(column ~ ' is found_in "' ~ rule.found_in ~ '", which is no table with that column') -%}
            {%- endif -%}
        {%- endfor -%}
    {%- endfor -%}
    {%- if faults -%}
        {%- do exceptions.raise_compiler_error(
            'In models/sources.yml, ' ~ faults | join('; ') ~ '. docs/developing.md lists the entries of meta.'
        ) -%}
    {%- endif -%}
{%- endmacro %}
