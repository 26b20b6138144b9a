use std::io::{Cursor, Write as _};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::*;

fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn xlsx(sheet: &str) -> Vec<u8> {
    let link = |sort: &str, target: &str| {
        let sorts = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        format!(
            r#"<Relationships><Relationship Id="r" Type="{sorts}/{sort}" Target="{target}"/></Relationships>"#
        )
    };
    zipped(&[
        ("_rels/.rels", &link("officeDocument", "xl/workbook.xml")),
        ("xl/_rels/workbook.xml.rels", &link("worksheet", "worksheets/a.xml")),
        ("xl/workbook.xml", r#"<workbook><sheets><sheet name="A" r:id="r"/></sheets></workbook>"#),
        (
            "xl/styles.xml",
            r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="16"/></cellXfs></styleSheet>"#,
        ),
        ("xl/worksheets/a.xml", &format!("<worksheet>{sheet}</worksheet>")),
    ])
}

fn ods(rows: &str) -> Vec<u8> {
    let table = format!(r#"<table:table table:name="A">{rows}</table:table>"#);
    zipped(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &format!("<office:document-content>{table}</office:document-content>")),
    ])
}

/// Each cell as `B2=text`.
fn cells(text: &str) -> Vec<String> {
    let rows = Grid::read(text, b',', usize::MAX).rows;
    let named = |row: &Row, cell: &Cell| {
        format!("{}{}={}", column_letters(cell.column), row.number, cell.text)
    };
    rows.iter().flat_map(|row| row.cells.iter().map(|cell| named(row, cell))).collect()
}

#[test]
fn cells_keep_their_rows_and_columns() {
    let text = "title\n\n  \na, \"b, \"\"c\"\"\" ,6\"\n\"two\nlines\",,x\n,,\n,end";
    assert_eq!(
        cells(text),
        ["A1=title", "A4=a", "B4=b, \"c\"", "C4=6\"", "A5=two\nlines", "C5=x", "B7=end"]
    );
    let grid = Grid::read(text, b',', usize::MAX);
    let all = || grid.rows.iter().flat_map(|row| &row.cells);
    let written: Vec<&str> = all().map(|cell| &text[cell.range.clone()]).collect();
    assert_eq!(written, ["title", "a", "\"b, \"\"c\"\"\"", "6\"", "\"two\nlines\"", "x", "end"]);
    assert!(all().all(|cell| !cell.is_unclosed));
    assert_eq!(column_letters(27), "AB");
}

#[test]
fn a_quote_that_swallows_other_cells_is_noticed() {
    for text in ["a,\"b\nc,d\n", "a,\"b\nc,\"d\"\n", "a,\"6\"\"\nc"] {
        assert!(Grid::read(text, b',', 9).rows[0].cells[1].is_unclosed, "{text}");
    }
}

#[test]
fn a_workbook_gives_what_its_cells_show() {
    let book = xlsx(
        r#"<sheetData>
        <row r="2"><c r="B2" t="inlineStr"><is><t>a, 6"</t></is></c><c r="C2"><f>0.1+0.2</f><v>0.30000000000000004</v></c></row>
        <row r="4"><c r="A4" s="1"><v>46024</v></c><c r="B4"><f>C2</f></c><c r="C4" t="e"><v>#REF!</v></c>
        <c r="D4" t="b"><v>1</v></c><c r="E4" t="str"><f>""</f><v></v></c></row>
        </sheetData><mergeCells><mergeCell ref="C2:C3"/></mergeCells>"#,
    );
    let text = &WorkbookFormat::Xlsx.read(&book).unwrap()[0].text;
    assert_eq!(
        cells(text),
        ["B2=a, 6\"", "C2=0.3", "C3=0.3", "A4=#DATE!", "B4=#FORMULA!", "C4=#REF!", "D4=true"]
    );
}

#[test]
fn repeated_and_merged_cells_are_filled_in() {
    let book = ods(concat!(
        r#"<table:table-row table:number-rows-repeated="2"><table:table-cell table:number-columns-repeated="16384"/></table:table-row>"#,
        r#"<table:table-row><table:table-cell/><table:table-cell office:value-type="string" table:number-rows-spanned="2"><text:p>a</text:p></table:table-cell>"#,
        r#"<table:table-cell office:value-type="float" office:value="2" table:number-columns-repeated="2"/></table:table-row>"#,
        r#"<table:table-row table:number-rows-repeated="1048000"><table:table-cell table:number-columns-repeated="16384"/></table:table-row>"#,
    ));
    assert_eq!(
        cells(&WorkbookFormat::Ods.read(&book).unwrap()[0].text),
        ["B3=a", "C3=2", "D3=2", "B4=a"]
    );
}

#[test]
fn a_small_file_that_holds_too_much_is_refused() {
    let refusal = |format: WorkbookFormat, book: Vec<u8>| format.read(&book).unwrap_err();
    let far = r#"<sheetData><row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>"#;
    assert!(refusal(WorkbookFormat::Xlsx, xlsx(far)).contains("more than 1000000 cells"));
    assert!(refusal(WorkbookFormat::Xlsx, xlsx(&" ".repeat(33 << 20))).contains("more than 32 MB"));
    let repeated = |rows: u32, content: &str| {
        ods(&format!(
            r#"<table:table-row table:number-rows-repeated="{rows}"><table:table-cell table:number-columns-repeated="1000" office:value-type="string"><text:p>{content}</text:p></table:table-cell></table:table-row>"#
        ))
    };
    assert!(
        refusal(WorkbookFormat::Ods, repeated(90_000, "a")).contains("more than 1000000 cells")
    );
    let spaces = r#"<text:s text:c="30000"/>"#;
    assert!(refusal(WorkbookFormat::Ods, repeated(900, spaces)).contains("MB of text"));
}

#[test]
fn another_sort_of_file_is_refused() {
    assert!(WorkbookFormat::Xlsx.read(b"name,speed\n").unwrap_err().contains("not a workbook"));
    assert!(WorkbookFormat::Xlsx.read(&ods("")).unwrap_err().contains("not the sort of file"));
    assert!(WorkbookFormat::Ods.read(&xlsx("")).unwrap_err().contains("not the sort of file"));
}
