{#- The one rule that a value breaks, when parse_timestamp() gives null for it. -#}

{% macro why_not_a_date(column) -%}
    {%- set start = '^[' ~ padding() ~ ']*' -%}
    {%- set day = "regexp_extract(" ~ column ~ ", '" ~ start ~ "(\\d+[/.-]\\d\\d?[/.-]\\d+)', 1)" -%}
    {%- set is_year_last = "regexp_full_match(" ~ day ~ ", '\\d\\d?\\D\\d\\d?\\D\\d{4}')" -%}
    case
        when {{ day }} = '' then 'not a date in digits, such as 2018-01-31 or 31/01/2018'
        when not regexp_matches({{ day }}, '^\d{4}\D|\D\d{4}$') then 'the year must have four digits'
        when not regexp_matches({{ day }}, '(19|20)\d\d') then 'the year is not from 1900 to 2099'
        when regexp_matches({{ column }}, '(?i):\d\d(\.\d+)?\s*([ap]m\s*)?([+-]\d|[a-z]{3})')
            then 'it has a time zone; save the local time alone'
        when {{ is_year_last }} and _date_order is null
            then 'no date in the file shows whether the day or the month comes first; add --date-order day-first or --date-order month-first'
        when {{ is_year_last }} and try_strptime(
            translate({{ day }}, '/.', '--'), ['%d-%m-%Y', '%m-%d-%Y']
        ) is not null and not regexp_matches(
            {{ day }}, if(_date_order = 'day-first', '^\d+\D(0?\d|1[0-2])\D', '^(0?\d|1[0-2])\D')
        ) then 'day and month are in the other order than in the rest of the file, which is ' || _date_order
        when try_strptime(translate({{ day }}, '/.', '--'), ['%Y-%m-%d', '%d-%m-%Y', '%m-%d-%Y']) is null
            then 'not a real date; the calendar has no such day'
        else 'not a time of day, such as 14:30, 14:30:59 or 2:30 PM'
    end
{%- endmacro %}
