{#- What sources.yml says of the raw tables, by name. dbt knows this only when it executes. -#}
{% macro declared_tables() -%}
    {%- set tables = {} -%}
    {%- for node in (graph.sources.values() if execute else []) if node.source_name == 'olist_raw' -%}
        {%- set key = as_list(node.meta.get('key', [])) -%}
        {%- set columns = {} -%}
        {%- for name, column in node.columns.items() -%}
            {#- _table() in olist_pipeline/declaration.py has the same default. -#}
            {%- set is_required = name in key if key else loop.first -%}
            {%- set rule = {'kind': 'text', 'required': is_required} -%}
            {%- do rule.update(column.meta) -%}
            {%- do rule.update(column.config.meta) -%}
            {%- do columns.update({name: rule}) -%}
        {%- endfor -%}
        {%- do tables.update({node.name: {
            'name': node.name,
            'relation': node.relation_name,
            'meta': node.meta,
            'file': node.meta.get('file', '') | replace('\\', '/'),
            'on_kaggle': node.meta.get('on_kaggle'),
            'decimal_mark': node.meta.get('decimal_mark'),
            'date_order': node.meta.get('date_order'),
            'na_is': node.meta.get('na_is', 'missing' if node.meta.get('on_kaggle') else 'unstated'),
            'not_totals': as_list(node.meta.get('not_totals', [])),
            'key': key,
            'columns': columns,
        }}) -%}
    {%- endfor -%}
    {%- do return(tables) -%}
{%- endmacro %}


{#- An entry that takes a list may also be one value, as in `key: month`. -#}
{% macro as_list(entry) -%}
    {%- do return(entry if entry is sequence and entry is not string and entry is not mapping else [entry]) -%}
{%- endmacro %}


{#-
    A declared column in its raw table. The loader adds a _ to two names that our SQL needs: see
    _raw_name() in olist_pipeline/reading/header.py.
-#}
{% macro raw_column(name) -%}
    {{ quoted_name(name ~ '_' if name | lower in ('rowid', '_date_order') else name) }}
{%- endmacro %}


{#- An SQL list of the names that these columns have in their raw table. alias() is a column's name. -#}
{% macro raw_names(names) -%}
    [{% for name in names %}alias({{ raw_column(name) }}), {% endfor %}]::varchar[]
{%- endmacro %}


{#- The names of a table's columns that have one of these kinds. -#}
{% macro columns_of_kind(table, kinds) -%}
    {%- set names = [] -%}
    {%- for name, rule in table.columns.items() if rule.kind in kinds -%}
        {%- do names.append(name) -%}
    {%- endfor -%}
    {%- do return(names) -%}
{%- endmacro %}


{#- Refuses any entry of a meta that we do not know. A misspelt one would silently turn a rule off. -#}
{% macro check_declaration(tables) -%}
    {%- set faults = [] -%}
    {%- for table in tables.values() -%}
        {%- for entry in table.meta if entry not in ['file', 'key', 'on_kaggle', 'decimal_mark', 'date_order', 'na_is', 'not_totals'] -%}
            {%- do faults.append(table.name ~ ' has the unknown entry "' ~ entry ~ '"') -%}
        {%- endfor -%}
        {%- do faults.extend(notation_faults(table)) -%}
        {%- for label in table.not_totals if label is not string or not label | trim -%}
            {%- do faults.append(table.name ~ ' has an item in not_totals that is blank or is not text; put each label in quotes') -%}
        {%- endfor -%}
        {%- for name in table.key if name not in table.columns -%}
            {%- do faults.append(table.name ~ ' has "' ~ name ~ '" in its key, and no such column') -%}
        {%- endfor -%}
        {%- for name, rule in table.columns.items() if table.file -%}
            {%- set column = table.name ~ '.' ~ name -%}
            {%- for entry in rule if entry not in ['kind', 'required', 'found_in'] -%}
                {%- do faults.append(column ~ ' has the unknown entry "' ~ entry ~ '"') -%}
            {%- endfor -%}
            {%- if rule.required is not boolean -%}
                {%- do faults.append(column ~ ' has required: "' ~ rule.required ~ '", not true or false') -%}
            {%- endif -%}
            {%- if 'found_in' in rule and name not in tables.get(rule.found_in | string, {}).get('columns', {}) -%}
                {%- do faults.append(column ~ ' is found_in "' ~ rule.found_in ~ '", which is no table with that column') -%}
            {%- endif -%}
        {%- endfor -%}
    {%- endfor -%}
    {%- do refuse_declaration(faults) -%}
{%- endmacro %}


{#- What is wrong with a table's decimal_mark, date_order and na_is, as a list of messages. -#}
{% macro notation_faults(table) -%}
    {%- set choices = {
        'decimal_mark': ['.', ','],
        'date_order': ['day-first', 'month-first'],
        'na_is': ['text', 'missing'],
    } -%}
    {%- set faults = [] -%}
    {%- for entry, values in choices.items() if entry in table.meta and table.meta[entry] not in values -%}
        {%- set written = '' if table.meta[entry] is none else table.meta[entry] -%}
        {%- do faults.append(
            table.name ~ ' has ' ~ entry ~ ': "' ~ written ~ '", which must be "' ~ values | join('" or "') ~ '"'
        ) -%}
    {%- endfor -%}
    {%- do return(faults) -%}
{%- endmacro %}


{#- Stops dbt if the list has any fault. -#}
{% macro refuse_declaration(faults) -%}
    {%- if faults -%}
        {%- do exceptions.raise_compiler_error(
            'In models/sources.yml, ' ~ faults | join('; ') ~ '. docs/developing.md lists the entries of meta.'
        ) -%}
    {%- endif -%}
{%- endmacro %}
