{#- What input_problems says of a value for which is_error_cell() is true. -#}

{% macro error_cell_problem() -%}
    'a spreadsheet''s error in place of a value; mend the formula, or take the value from the original file'
{%- endmacro %}
