{#- The three kinds of number. They share one grammar, and differ only in what is listed here. -#}
{% macro number_kinds() -%}
    {%- do return({
        'integer': {'type': 'integer', 'decimals': 0, 'sign': '', 'currency': ''},
        'money': {'type': 'decimal(18, 2)', 'decimals': 2, 'sign': '', 'currency': 'R\\$'},
        'number': {'type': 'double', 'decimals': 'any', 'sign': '[-+\u2212]?', 'currency': 'R\\$'},
    }) -%}
{%- endmacro %}


{#-
    A raw value as one of the number_kinds(), or null if it cannot be read exactly. A plain cast
    would round 12.345, and accept 1_000 and 0x10.

    `decimal_mark` is the table's entry in sources.yml. Without one, a value may use either mark,
    but a value such as 1.250 is not read, because it could mean two different numbers.
-#}
{% macro parse_number(column, kind, decimal_mark) -%}
    {%- set rules = number_kinds()[kind] -%}
    {%- set marks = [decimal_mark] if decimal_mark else ['.', ','] -%}
    {%- set any_mark = '[' ~ marks | join ~ ']' -%}
    {%- set with_point = "replace(" ~ column ~ ", ',', '.')" -%}
    try_cast(case
        {%- if rules.decimals == 'any' %}
            {# A double would turn so many digits into infinity. -#}
            when strlen({{ column }}) > 300 then null
        {%- endif %}
        {# Most values are plain digits, and reading those directly is several times quicker. -#}
        when regexp_full_match({{ column }}, '{{ plain_number_pattern(rules, marks[0]) }}')
            then {{ column if marks[0] == '.' else with_point }}
        {%- if not decimal_mark %}
            when {{ reads_two_ways(column, kind) }} then null
        {%- endif %}
        {%- if rules.decimals == 2 %}
            {#
                A program that holds money in a float can write 58.9 as 58.9000015258789. Such an
                error is at most one part in 2 ^ 23, and we never allow it more than 0.002.
            #}
            {%- set text = "regexp_extract(" ~ with_point ~ ", '[\\d.]+')" -%}
            {%- set amount = 'try_cast(' ~ text ~ ' as double)' -%}
            when {{ spells(column, '\\d+' ~ any_mark ~ '\\d{4,}') }}
                and abs({{ amount }} - round({{ amount }}, 2)) <= least({{ amount }} / 2 ^ 23 + 1e-9, 0.002)
                then {{ text }}
        {%- endif %}
        {%- for mark in marks %}
            when {{ is_number(column, kind, mark) }} then {{ without_grouping(column, mark) }}
        {%- endfor %}
    end as {{ rules.type }})
{%- endmacro %}


{#- A pattern for bare digits and their decimals. It leaves out three decimals, as in 1.250. -#}
{% macro plain_number_pattern(rules, mark) -%}
    {%- if rules.decimals == 'any' -%}
        -?\d+([{{ mark }}](\d?\d?|\d{4,}))?
    {%- else -%}
        \d+([{{ mark }}]\d{0,{{ rules.decimals }}})?
    {%- endif -%}
{%- endmacro %}


{#-
    True if a raw value is a number of this kind, written with this decimal mark. The other mark, or
    a space, may group the thousands. Zeros after the last allowed decimal do no harm.
-#}
{% macro is_number(column, kind, mark) -%}
    {%- set decimals = number_kinds()[kind].decimals -%}
    {%- set decimal_digits = '\\d+' if decimals == 'any' else '\\d{1,2}0*' if decimals == 2 else '0+' -%}
    {%- set fraction = '([' ~ mark ~ '](' ~ decimal_digits ~ ')?)?' -%}
    {%- set fraction_alone = '[' ~ mark ~ ']' ~ decimal_digits -%}
    {%- set by_marks = '[1-9]\\d{0,2}([' ~ other_mark(mark) ~ ']\\d{3})+' -%}
    {%- set by_spaces = '[1-9]\\d{0,2}([' ~ padding() ~ ']\\d{3})+' -%}
    {%- set forms = ['(\\d+|' ~ by_marks ~ '|' ~ by_spaces ~ ')' ~ fraction, fraction_alone] -%}
    {#- R writes a round number as 1e+05 or 1.5e+07. More digits, or Excel's capital E, mean that it was rounded. -#}
    {%- set exponents = '0[2-9]|[1-9]\\d' if decimals == 0 else '\\d\\d' -%}
    {%- do forms.append('\\d([' ~ mark ~ ']\\d{1,2})?(?-i:e)\\+(' ~ exponents ~ '|[12]\\d\\d)') -%}
    {%- if decimals == 0 -%}
        {#- With a lower exponent, 1.0e+00 and 1.5e+01 are whole numbers, and 1.5e+00 is not. -#}
        {%- do forms.append('\\d([' ~ mark ~ ']00?)?(?-i:e)\\+00') -%}
        {%- do forms.append('\\d([' ~ mark ~ ']\\d0?)?(?-i:e)\\+01') -%}
    {%- elif decimals == 'any' -%}
        {#- Scripts write a small number as 1e-05. -#}
        {%- do forms.append('\\d+' ~ fraction ~ 'e-\\d+') -%}
    {%- endif -%}
    {{ spells_number(column, kind, forms | join('|')) }}
{%- endmacro %}


{#- True for 1.250 and 12,345, whose one separator could mark either thousands or decimals. -#}
{% macro reads_two_ways(column, kind) -%}
    {{ spells_number(column, kind, '[1-9]\\d{0,2}[.,]\\d{3}') }}
{%- endmacro %}


{#- True if a raw value matches the pattern `digits`, with any sign or currency that its kind allows. -#}
{% macro spells_number(column, kind, digits) -%}
    {%- set rules = number_kinds()[kind] -%}
    {%- set pad = '[' ~ padding() ~ ']*' -%}
    {%- set currency = pad ~ '(' ~ rules.currency ~ ')?' ~ pad if rules.currency else '' -%}
    {#- The sign may stand on either side of the currency: -R$ 5 or R$ -5. -#}
    {%- set sign_first = '|' ~ rules.sign ~ pad ~ rules.currency ~ pad if rules.sign else '' -%}
    {%- set before = currency ~ rules.sign ~ sign_first -%}
    {{ spells(column, '(' ~ before ~ ')(' ~ digits ~ ')' ~ currency) }}
{%- endmacro %}


{#- A value for which is_number() is true, as text that DuckDB can cast: R$ 1.234,5 gives 1234.5. -#}
{% macro without_grouping(column, mark) -%}
    {%- set with_hyphen = "replace(" ~ column ~ ", '\u2212', '-')" -%}
    replace(regexp_replace({{ with_hyphen }}, '[^\deE{{ mark }}-]', '', 'g'), ',', '.')
{%- endmacro %}


{#- The comma for the point, and the point for the comma. -#}
{% macro other_mark(mark) -%}
    {%- do return(',' if mark == '.' else '.') -%}
{%- endmacro %}


{#- The rule that a value breaks, when parse_number() gives null for it. -#}
{% macro why_not_a_number(column, kind, table) -%}
    {%- set decimal_mark = table.decimal_mark -%}
    {%- set too_large = {
        'integer': 'too large for an integer, which ends at 2,147,483,647; give the column the kind number, or text if it holds codes',
        'money': 'too large for money, which has at most 16 digits before the decimals; give the column the kind number',
        'number': 'too long for a number; give the column the kind text',
    } -%}
    {%- set unreadable = {
        'integer': 'not a whole number',
        'money': 'not an amount with at most two decimals',
        'number': 'not a number, such as -0.125 or 1,045.13; write it in full, without a unit',
    } -%}
    {%- set dash = '(R\\$)?[' ~ padding() ~ ']*[-\\x{2010}-\\x{2015}\\x{2212}]+' -%}
    case
        when {{ spells(column, dash) }}
            then 'a dash could mean zero or no value; write 0, or leave the cell empty'
        {%- if not number_kinds()[kind].sign %}
            when regexp_matches({{ column }}, '^\D*[-\x{2212}]\D*\d')
                then 'must not be negative{{ "; if it may be, give the column the kind number" if not table.on_kaggle }}'
        {%- endif %}
        {%- if decimal_mark %}
            when {{ is_number(column, kind, decimal_mark) }} then '{{ too_large[kind] }}'
            when {{ is_number(column, 'number', decimal_mark) }} then '{{ unreadable[kind] }}'
            when {{ is_number(column, kind, other_mark(decimal_mark)) }}
                then 'it contradicts decimal_mark: "{{ decimal_mark }}" in models/sources.yml; correct the value, or that line'
        {%- else %}
            when {{ reads_two_ways(column, kind) }}
                then 'the separator could mark thousands or decimals; in models/sources.yml, add one of these to the meta of this table: decimal_mark: "," if the file writes 1.234,56, or decimal_mark: "." if it writes 1,234.56'
            when {{ is_number(column, kind, '.') }} or {{ is_number(column, kind, ',') }}
                then '{{ too_large[kind] }}'
        {%- endif %}
        else '{{ unreadable[kind] }}'
    end
{%- endmacro %}


{#-
    A raw value as degrees, or null. A separator is always decimal here: -46.782 is a longitude.
    A plain cast would accept nan, inf, 1_0, and the -46782 that a spreadsheet can make of it.
-#}
{% macro parse_coordinate(column) -%}
    {%- set with_point = "replace(" ~ column ~ ", ',', '.')" -%}
    {%- set plain -%}
        try_cast(case when contains({{ column }}, ',') then {{ with_point }} else {{ column }} end as double)
    {%- endset -%}
    {%- set trimmed = "try_cast(trim(" ~ with_point ~ ", '" ~ padding() ~ "') as double)" -%}
    {#- Trimming is slow, so it comes last. DuckDB makes the first cast once for both its uses. -#}
    case
        when abs({{ plain }}) <= 180 and not contains({{ column }}, '_') then {{ plain }}
        when abs({{ trimmed }}) <= 180 and not contains({{ column }}, '_') then {{ trimmed }}
    end
{%- endmacro %}
