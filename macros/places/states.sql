{#- Brazil's states as (code, name, IBGE region), those with the most customers first. -#}

{% macro states() -%}
    {%- do return([
        ('SP', 'São Paulo', 'Southeast'),
        ('RJ', 'Rio de Janeiro', 'Southeast'),
        ('MG', 'Minas Gerais', 'Southeast'),
        ('RS', 'Rio Grande do Sul', 'South'),
        ('PR', 'Paraná', 'South'),
        ('SC', 'Santa Catarina', 'South'),
        ('BA', 'Bahia', 'Northeast'),
        ('DF', 'Distrito Federal', 'Central-West'),
        ('ES', 'Espírito Santo', 'Southeast'),
        ('GO', 'Goiás', 'Central-West'),
        ('PE', 'Pernambuco', 'Northeast'),
        ('CE', 'Ceará', 'Northeast'),
        ('PA', 'Pará', 'North'),
        ('MT', 'Mato Grosso', 'Central-West'),
        ('MA', 'Maranhão', 'Northeast'),
        ('MS', 'Mato Grosso do Sul', 'Central-West'),
        ('PB', 'Paraíba', 'Northeast'),
        ('PI', 'Piauí', 'Northeast'),
        ('RN', 'Rio Grande do Norte', 'Northeast'),
        ('AL', 'Alagoas', 'Northeast'),
        ('SE', 'Sergipe', 'Northeast'),
        ('TO', 'Tocantins', 'North'),
        ('RO', 'Rondônia', 'North'),
        ('AM', 'Amazonas', 'North'),
        ('AC', 'Acre', 'North'),
        ('AP', 'Amapá', 'North'),
        ('RR', 'Roraima', 'North'),
    ]) -%}
{%- endmacro %}
