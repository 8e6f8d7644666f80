{#-
    Selects the declared columns of a raw table, and casts each to the kind that sources.yml gives
    it. For a price, it is a careful form of `cast(price as decimal(18, 2)) as price`.

    A value that cannot be read raises an error, and so does a missing value that is required. So a
    bad value never becomes a null, even in a run without tests.
-#}
{% macro typed_source(source_table) -%}
    {%- if execute -%}
        {%- do require_loaded(source_table) -%}
        {%- set table = declared_tables()[source_table.identifier] -%}
        {%- do refuse_declaration(notation_faults(table)) -%}
        select
            {%- for name, rule in table.columns.items() %}
                {%- set column = raw_column(name) %}
                {%- set na_is = na_meaning(table, rule.kind) %}
                coalesce(
                    {{ parse_column(table, name) }},
                    case when {{ 'true' if rule.required else 'not ' ~ is_missing(column, na_is) }} then error(concat(
                        {{ literal('Cannot read raw.' ~ table.name ~ '.' ~ name ~ ': "') }},
                        left({{ column }}, 80),
                        '". The view input_problems lists every such value.'
                    )) end
                ) as {{ quoted_name(name) }},
            {%- endfor %}
        from {{ source_table }} {{ join_date_order(table) }}
    {%- endif -%}
{%- endmacro %}


{#- Says what to do where a build would otherwise fail on a table that is not there. -#}
{% macro require_loaded(source_table) -%}
    {%- if flags.WHICH in ('build', 'run') and load_relation(source_table) is none -%}
        {%- do exceptions.raise_compiler_error(
            'The CSV is not loaded yet. Run `.venv\\Scripts\\python ingest.py` first,'
            ~ ' or `.venv/bin/python ingest.py` on Linux and macOS.'
            ~ ' If you work with the sample, add `--data data/sample`.'
        ) -%}
    {%- endif -%}
{%- endmacro %}


{#- One column of a raw table, read as sources.yml declares it. A bad value is null. -#}
{% macro parse_column(table, name) -%}
    {{ parse(raw_column(name), table.columns[name].kind, table) }}
{%- endmacro %}


{#- The same, for a test that knows the table only by its name. -#}
{% macro parse_declared(table_name, name) -%}
    {%- if execute -%}
        {{ parse_column(declared_tables()[table_name], name) }}
    {%- endif -%}
{%- endmacro %}


{#- A raw value as one of the project's kinds of value, or null if it is missing or not of that kind. -#}
{% macro parse(column, kind, table) -%}
    {%- set pad = '[' ~ padding() ~ ']*' -%}
    {%- if kind == 'comment' -%}
        {#- A customer's "N/a" is a comment. Only an exact marker, such as NULL, is a missing value. -#}
        case when not regexp_full_match({{ column }}, '{{ missing_markers(table.na_is != 'text') }}') then {{ column }} end
    {%- elif kind == 'text' -%}
        {{ parse_text(column, table.na_is) }}
    {%- elif kind == 'keyword' -%}
        lower({{ parse_text(column, table.na_is) }})
    {%- elif kind == 'id' -%}
        case
            {# A quick path for Olist's own ids. '0' sorts after '#', so no error cell such as #REF! takes it. -#}
            when strlen({{ column }}) = 32 and {{ is_bare(column, '0') }}
                then {{ column }}
            {# A spreadsheet rounds an id that looks like a number to 1.23E+31, and a script to 1.23e+31. -#}
            when not regexp_matches({{ column }}, '(?i)\d([.,]\d+e[+-]?|e\+)\d') then {{ parse_text(column, table.na_is) }}
        end
    {%- elif kind == 'status' -%}
        {{ parse_choice(column, all_statuses()) }}
    {%- elif kind == 'state' -%}
        {{ parse_choice(column, states() | map('first') | list) }}
    {%- elif kind == 'zip' -%}
        case
            when {{ column }} glob '[0-9][0-9][0-9][0-9][0-9]' then {{ column }}
            when regexp_full_match({{ column }}, '{{ pad }}\d{1,5}([.,]00?)?{{ pad }}')
                then lpad(regexp_extract({{ column }}, '\d+'), 5, '0')
        end
    {%- elif kind == 'score' -%}
        try_cast(regexp_extract({{ column }}, '^{{ pad }}([1-5])([.,]00?)?{{ pad }}$', 1) as integer)
    {%- elif kind in number_kinds() -%}
        {{ parse_number(column, kind, table.decimal_mark) }}
    {%- elif kind == 'flag' -%}
        {{ parse_flag(column) }}
    {%- elif kind == 'coordinate' -%}
        {{ parse_coordinate(column) }}
    {%- elif kind == 'timestamp' -%}
        {{ parse_timestamp(column) }}
    {%- elif kind == 'date' -%}
        {{ parse_date(column) }}
    {%- else -%}
        {{ exceptions.raise_compiler_error(
            'sources.yml gives a column the unknown kind "' ~ kind ~ '". docs/developing.md lists the kinds.'
        ) }}
    {%- endif -%}
{%- endmacro %}
