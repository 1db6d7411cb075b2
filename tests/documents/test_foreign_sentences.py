import textwrap

import pytest

import lexsmith
from lexsmith.documents.read import document_from_text

GERMAN = [
    "Der Mieter bzw. Untermieter zahlt die Miete ab dem 3. Januar 2024 bis zum 3. Werktag eines Monats.",
    "Nebenkosten, z. B. Wasser und Strom, sind gem. § 556 Abs. 1 S. 2 BGB i. V. m. Anlage 2 zu tragen.",
    "Das gilt nicht für Schäden dieser Art.",
    "Der II. Senat hat dies mit Urt. v. 12. März 2019, Az. II ZR 4/18, Rn. 12 ff. bestätigt.",
    "Die Müller GmbH & Co. KG hat ihren Sitz in der Hauptstr. 5 in Köln.",
    "Sie zahlt ca. 2 Mio. Euro zzgl. MwSt. an Dr. Weber, d. h. Zinsen fallen nicht an.",
    "Es gilt Art. 6 Abs. 1 lit. b DSGVO.",
    "Änderungen regelt Abs. 2.",
    "Mieter haften für Türen, Fenster usw.",
    "Er sagte: „Das ist zu spät.“",
    "Die Frist läuft vom 1. bis 15. April und endet im Jahr 2025.",
    "Kündigungen bedürfen der Schriftform.",
]
FRENCH = [
    "M. Le Goff et Mme Durand ont signé le bail prévu à l'art. L. 145-1 du code de commerce.",
    "Selon l’art. 1103 C. civ., le contrat tient lieu de loi (Cass. civ. 3e, 5 janv. 2020, p. 12).",
    "La société Dupont S.A. est représentée par M. J.-P. Martin, cf. Annexe 2.",
    "Il a dit : « Le loyer est dû. »",
    "Est-ce exact ?",
    "Le preneur répond des portes, fenêtres, etc.",
    "À défaut, il est fait application de l'article 3.",
    "Monsieur Martin en est informé.",
]
SPANISH = [
    "El Sr. García y la Sra. De la Cruz firman el contrato núm. 45 con Ibérica, S.L. en Madrid.",
    "Según el art. 1124 del Código Civil, pág. 3, D. Juan Pérez y Dña. Ana Ruiz pueden resolverlo.",
    "¿Quién paga los gastos?",
    "Los paga la filial de EE. UU. por medio de Pagos, S.A.",
    "La renta se abona en la Avda. Diagonal, p. ej. Barcelona, antes del día 5.",
    "Ninguna parte puede cederlo.",
]
ENGLISH = ["The fee is due under Sec. 4.2 of the order.", "It is a work of art.", "Customer shall pay it."]


def plain(text):
    return [sentence.plain for sentence in document_from_text(text).sentences]


@pytest.mark.parametrize("sentences", [GERMAN, FRENCH, SPANISH])
def test_abbreviations_and_ordinals_end_no_sentence_wherever_the_lines_are_broken(sentences):
    assert plain(" ".join(sentences)) == sentences
    assert plain("\n\n".join(sentences)) == sentences
    for width in range(60, 100):
        wrapped = textwrap.fill(" ".join(sentences), width, break_on_hyphens=False)
        assert plain(wrapped) == sentences, width


@pytest.mark.parametrize("order", [(GERMAN, ENGLISH), (ENGLISH * 20, FRENCH)])
def test_each_paragraph_of_a_bilingual_contract_is_read_in_its_own_language(order):
    assert plain("\n\n".join(map(" ".join, order))) == [*order[0], *order[1]]


def test_a_clause_may_begin_with_a_title_or_a_date():
    text = "1. Sra. García paga la renta y los gastos.\n\n2. Dña. Ana se queda con la llave."
    assert plain(text) == ["Sra. García paga la renta y los gastos.", "Dña. Ana se queda con la llave."]
    assert plain("3. Januar 2024 ist der Tag, an dem die Miete fällig wird.")[0].startswith("3. Januar")


def test_predict_answers_for_each_whole_sentence(toy_model, tmp_path):
    (path := tmp_path / "vertrag.html").write_text(f"<p>{' '.join(GERMAN)}</p>", encoding="utf-8")
    assert [row["text"] for row in lexsmith.predict(toy_model, path)] == GERMAN
